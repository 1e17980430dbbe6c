"""Wave Function Collapse itself: observe, propagate, and recover from contradictions. It works on variant numbers."""
