"""Quality functions, each of which is also an exact method."""
