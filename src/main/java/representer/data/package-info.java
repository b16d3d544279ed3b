/** Internal: rows in blocks, passes over them, scaling, samples, folds and seeds. */
@NullMarked
package representer.data;

import org.jspecify.annotations.NullMarked;
