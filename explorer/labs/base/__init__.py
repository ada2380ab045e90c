"""What a lab is: its interface, and how it declares its settings."""
