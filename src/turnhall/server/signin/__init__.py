"""The two outside services that help with signing in: a mail server and an identity provider."""
