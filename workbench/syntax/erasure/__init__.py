"""The steps that turn TypeScript into JavaScript with the same lines and byte offsets. Start at `typescript.erased`."""
