"""Speech over HTTP and Wyoming, and a web page. All but `settings` needs the `serve` extra."""
