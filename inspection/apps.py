from django.apps import AppConfig
from django.db.models.signals import post_migrate


class InspectionConfig(AppConfig):
    name = "inspection"

    def ready(self) -> None:
        from inspection import receivers
        from inspection.undo import serials

        receivers.connect()
        post_migrate.connect(serials.reserve, sender=self)
