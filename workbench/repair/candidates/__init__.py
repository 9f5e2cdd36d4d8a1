"""Who proposes fixes: small rewrites, the built-in translator and a model."""
