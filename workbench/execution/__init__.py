"""Running the two programs: recording, replay, canonical values and tracing."""
