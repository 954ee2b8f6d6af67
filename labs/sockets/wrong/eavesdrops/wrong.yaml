mistake: The host's HTTP client does the work, and the reason is overheard on its connection.
refused: does not allow `import *`
