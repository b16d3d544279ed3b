package representer.optim;

/** A Newton step on the atoms that are not 0, where the lasso's objective is smooth. */
interface SupportNewton {
  /** Keeps the Gram matrix of dependent atoms definite, as a share of its diagonal. */
  double DAMPING = 1e-12;

  /** Returns about the time of a step, in the multiplications of a sweep. */
  double cost(LassoIterate point);

  /** Never raises the objective. */
  void step(LassoIterate point);
}
