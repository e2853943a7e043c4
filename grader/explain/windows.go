package explain

const pythonWindow = "Programs here have no screen, so `$1` cannot open a window: draw with `turtle` or `matplotlib`, or run this on your own computer."

// lacks explains, by language, what a sandbox does not have. Other causes would take these for slips.
var lacks = map[string][]cause{
	"python": {
		when(`^(?:ModuleNotFound|Import)Error: No module named '_?(tkinter|Tkinter|customtkinter|pygame|pgzrun|pgzero|pyglet|arcade|PyQt\d|PySide\d|wx|kivy)\b`, pythonWindow),
		when(`^_(tkinter)\.TclError: (no display name|couldn't connect to display)`, pythonWindow),
		when(`^(pygame)\.error: (x11 not available|No available video device|video system not initialized)`, pythonWindow),
		when(`^ModuleNotFoundError: No module named '(numpy|pandas|matplotlib|scipy|seaborn|sympy)'`,
			"`$1` is not installed on this server: ask whoever runs it to install the system's package, `python3-$1`."),
	},
	"java": {
		when(`java\.awt\.(HeadlessException|AWTError)|UnsatisfiedLinkError: .*lib(awt|fontmanager)`,
			"Programs here have no screen, so Swing and AWT cannot open a window: print to the terminal, or run this on your own computer."),
		when(`package javafx\S* does not exist`,
			"Programs here have no screen, so JavaFX is not installed: print to the terminal, or run this on your own computer."),
	},
}
