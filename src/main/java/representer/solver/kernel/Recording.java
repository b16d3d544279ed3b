package representer.solver.kernel;

import java.util.List;
import representer.solver.tuning.Scores;
import representer.solver.tuning.Tried;

/** A machine that notes each lambda that it validates. */
record Recording(Machine machine, Tried tried) implements Machine {
  @Override
  public List<Scores> validate(double[] lambdas) {
    List<Scores> scores = machine.validate(lambdas);
    for (int i = 0; i < scores.size(); i++) {
      tried.add(lambdas[i], scores.get(i));
    }
    return scores;
  }

  @Override
  public Solution solve(double lambda, int heldOut) {
    return machine.solve(lambda, heldOut);
  }

  @Override
  public void close() {
    machine.close();
  }
}
