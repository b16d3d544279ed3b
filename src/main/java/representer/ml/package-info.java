/** API: Spark ML estimators and their models. */
@NullMarked
package representer.ml;

import org.jspecify.annotations.NullMarked;
