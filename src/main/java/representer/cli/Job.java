package representer.cli;

import java.util.Map;
import java.util.Set;

/**
 * A command and the values given for its flags, by name.
 *
 * @param relative the flags whose paths start from a job file's folder
 */
record Job(Command command, Map<String, String> given, Set<String> relative) {}
