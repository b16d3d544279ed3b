/**
 * API: Spark ML estimators and their models. The interfaces of Params are public because Spark
 * finds Params by reflection; later releases may add to them, so do not implement them.
 */
@NullMarked
package representer.ml;

import org.jspecify.annotations.NullMarked;
