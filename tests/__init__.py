from figloop.web import tailwind

tailwind.COMPILER = "none"  # a page that a test or benchmark opens must not reach the public host
