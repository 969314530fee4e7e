"""How every form is drawn."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting


class StyledField(forms.BoundField):
    def build_widget_attrs(self, attrs: dict[str, Any], widget: forms.Widget | None = None) -> dict[str, Any]:
        style = {"select": "form-select", "checkbox": "form-check-input"}.get(self.widget_type, "form-control")
        return {"class": f"{style} is-invalid" if self.errors else style, **super().build_widget_attrs(attrs, widget)}


class Renderer(TemplatesSetting):
    bound_field_class = StyledField
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"
