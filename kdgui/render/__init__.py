"""Viewports and pixel buffers, without Qt."""
