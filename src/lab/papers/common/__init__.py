"""What the analyses, exercises or demonstrations of several papers share."""
