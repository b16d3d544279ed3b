/** API: the commands, their flags and exit codes, and job files. The Java types are internal. */
@NullMarked
package representer.cli;

import org.jspecify.annotations.NullMarked;
