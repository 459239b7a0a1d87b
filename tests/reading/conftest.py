from tests.flags import messages_name_flags  # noqa: F401
