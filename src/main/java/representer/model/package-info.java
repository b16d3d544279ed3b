/** API: fitted models, which load and score with neither Spark nor Hadoop. */
@NullMarked
package representer.model;

import org.jspecify.annotations.NullMarked;
