-- task: Open the bag
-- check: {"shows":["Close"]}
press_key("tab")
