/** Internal: optimisers over flat vectors. They know nothing of rows. */
@NullMarked
package representer.optim;

import org.jspecify.annotations.NullMarked;
