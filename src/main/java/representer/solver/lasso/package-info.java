/** Internal: the lasso, by working sets over a scanned dictionary. */
@NullMarked
package representer.solver.lasso;

import org.jspecify.annotations.NullMarked;
