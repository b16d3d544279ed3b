package representer.cli;

import java.util.Map;

/** A command and the values given for its flags, by name. */
record Job(Command command, Map<String, String> given) {}
