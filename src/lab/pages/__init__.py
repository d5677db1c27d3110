"""Bytes to pages and sites. The only HTML parser."""
