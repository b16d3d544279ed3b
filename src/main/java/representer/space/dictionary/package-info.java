/** Internal: families of atoms, and the implicit dictionaries drawn from them. */
@NullMarked
package representer.space.dictionary;

import org.jspecify.annotations.NullMarked;
