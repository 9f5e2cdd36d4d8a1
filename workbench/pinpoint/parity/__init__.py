"""API parity: what of SOURCE's public interface the port has. It is read from the text, and decides no verdict."""
