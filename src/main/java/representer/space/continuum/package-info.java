/** Internal: dictionaries whose atoms move continuously. */
@NullMarked
package representer.space.continuum;

import org.jspecify.annotations.NullMarked;
