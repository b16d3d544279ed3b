/** Internal: options declared once, from which flags, job keys and Params are made. */
@NullMarked
package representer.options;

import org.jspecify.annotations.NullMarked;
