"""An agent after MobileUse. It makes attempts as a person would, and its mistakes are natural ones."""
