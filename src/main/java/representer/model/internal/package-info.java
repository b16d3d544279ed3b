/** Internal: fitted functions and the folder that a model is saved as. */
@NullMarked
package representer.model.internal;

import org.jspecify.annotations.NullMarked;
