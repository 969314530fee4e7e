from rest_framework.pagination import PageNumberPagination

from inspection.lists.paging import Paginator


class Paging(PageNumberPagination):
    django_paginator_class = Paginator
    page_size_query_param = "page_size"
    max_page_size = 1000
