/** Internal: additive models, with a curve for each number and an effect for each level. */
@NullMarked
package representer.method.additive;

import org.jspecify.annotations.NullMarked;
