"""The built-in rule sets. Each imports only `affray.ruleset`, and only its entry point names it."""
