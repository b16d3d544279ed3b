/** Internal: what every fitting method shares. */
@NullMarked
package representer.solver;

import org.jspecify.annotations.NullMarked;
