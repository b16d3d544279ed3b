/** Internal: weight-decay networks by data-parallel stochastic gradient steps. */
@NullMarked
package representer.solver.network;

import org.jspecify.annotations.NullMarked;
