from django.db.backends.postgresql import base

WRITERS_LOCK = 0x637261636B


class DatabaseWrapper(base.DatabaseWrapper):
    """One transaction at a time, as with SQLite's BEGIN IMMEDIATE. Reads and single statements do not wait for it.

    So what a transaction has checked, such as that a survey is not signed, holds until it commits, on either database.
    """

    def set_autocommit(self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False) -> None:
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if autocommit:
            return
        try:
            with self.wrap_database_errors:
                self.connection.execute("SELECT pg_advisory_xact_lock(%s)", [WRITERS_LOCK])
        except Exception:
            self.close()  # no atomic block has begun, so none would turn autocommit back on
            raise
