/** Internal: several methods on shared folds, stacked by their held-out predictions. */
@NullMarked
package representer.method.auto;

import org.jspecify.annotations.NullMarked;
