/** Internal: boosted trees from XGBoost or MLlib, as a baseline. */
@NullMarked
package representer.spark.boosting;

import org.jspecify.annotations.NullMarked;
