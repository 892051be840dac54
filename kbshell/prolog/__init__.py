"""The pyswip adapter, and the Prolog programs that read rules and prove explanations."""
