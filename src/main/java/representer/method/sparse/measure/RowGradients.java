package representer.method.sparse.measure;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import representer.linalg.Arena;
import representer.linalg.Precision;
import representer.linalg.Vectors;
import representer.optim.Whitening;
import representer.rows.Block;

/** The loss's gradients on a bounded number of rows, ready to be correlated with many atoms. */
final class RowGradients implements Serializable {
  private static final long serialVersionUID = 1;

  private final TiledRisk tiled;
  private final MeasureSpace space;
  private final ArrayList<Block> blocks;

  /** For each block, an array an output. */
  private final double[][][] gradients;

  /** Made by each process, in the precision that it can use. */
  private transient @Nullable List<RowTile> tiles;

  /**
   * @param projects whether the polynomial may be short of its optimum on these rows
   */
  RowGradients(TiledRisk tiled, AtomicMeasure measure, List<Block> blocks, boolean projects) {
    this.tiled = tiled;
    this.blocks = new ArrayList<>(blocks);
    space = tiled.space();
    gradients =
        blocks.stream()
            .map(block -> new double[space.outputs()][block.rows()])
            .toArray(double[][][]::new);
    forEach(
        tiled,
        measure,
        blocks.iterator(),
        (tile, block) -> {
          double[][] own = gradients[blocks.indexOf(block)];
          for (int c = 0; c < own.length; c++) {
            System.arraycopy(tile.gradients[c], 0, own[c], tile.from, tile.count);
          }
        });
    if (projects) {
      project();
    }
  }

  /** Visits each tile of some rows, with the loss's gradients at a measure set. */
  static void forEach(
      TiledRisk tiled,
      AtomicMeasure measure,
      Iterator<Block> blocks,
      BiConsumer<RowTile, Block> visit) {
    RowTile tile =
        new RowTile(
            tiled.space(), tiled.tileLength(measure.size(), Precision.DOUBLE), Precision.DOUBLE);
    try (Arena arena = new Arena()) {
      TileEvaluator evaluator = LinkEvaluator.of(tiled.space(), measure, tile.length, arena);
      tile.forEach(
          blocks,
          block -> {
            evaluator.forward(tile, measure.polynomial(), tile.f);
            tile.differentiate(tiled.risk(), block);
            visit.accept(tile, block);
          });
    }
  }

  /** Takes the polynomial's part off the gradients, or atoms would drift off to mimic it. */
  private void project() {
    int terms = space.free().size();
    double[][] gram = new double[terms][terms];
    double[][] polynomials = new double[space.outputs()][terms];
    RowTile tile = new RowTile(space, tiled.tileLength(0, Precision.DOUBLE), Precision.DOUBLE);
    tile.forEach(
        blocks.iterator(),
        block -> {
          double[][] own = gradients[blocks.indexOf(block)];
          double[] shares = shares(tile, block);
          for (int t = 0; t < terms; t++) {
            for (int c = 0; c < own.length; c++) {
              polynomials[c][t] += Vectors.dot(own[c], tile.from, tile.monomials[t], 0, tile.count);
            }
            double[] weighted = shares.clone();
            LinkEvaluator.multiply(tile.monomials[t], weighted);
            for (int u = t; u < terms; u++) {
              gram[t][u] += Vectors.dot(weighted, tile.monomials[u]);
            }
          }
        });
    Whitening factor = new Whitening(gram);
    Arrays.stream(polynomials).forEach(each -> factor.restore(factor.whiten(each)));
    tile.forEach(
        blocks.iterator(),
        block -> {
          double[][] own = gradients[blocks.indexOf(block)];
          double[] shares = shares(tile, block);
          for (int c = 0; c < own.length; c++) {
            double[] fitted = new double[tile.length];
            for (int t = 0; t < terms; t++) {
              Vectors.add(polynomials[c][t], tile.monomials[t], fitted);
            }
            for (int i = 0; i < tile.count; i++) {
              own[c][tile.from + i] -= shares[i] * fitted[i];
            }
          }
        });
  }

  private double[] shares(RowTile tile, Block block) {
    double[] shares = new double[tile.length];
    Arrays.setAll(shares, i -> i < tile.count ? tiled.risk().share(block, tile.from + i) : 0);
    return shares;
  }

  MeasureSpace space() {
    return space;
  }

  /** Draws a row, the likelier for a large gradient. */
  double[] point(SplittableRandom random) {
    double[] point = {};
    double most = -1;
    for (int draw = 0; draw < 3; draw++) {
      int place = random.nextInt(blocks.size());
      Block block = blocks.get(place);
      int row = random.nextInt(block.rows());
      double size = Math.abs(gradients[place][random.nextInt(space.outputs())][row]);
      if (size > most) {
        most = size;
        point = Vectors.row(block.x(), row, block.width());
      }
    }
    return point;
  }

  int rows() {
    return blocks.stream().mapToInt(Block::rows).sum();
  }

  private synchronized List<RowTile> tiles() {
    if (tiles == null) {
      tiles = new ArrayList<>();
      int length = tiled.tileLength(0, space.fastest());
      for (int b = 0; b < blocks.size(); b++) {
        for (int from = 0; from < blocks.get(b).rows(); from += length) {
          RowTile tile = new RowTile(space, length, space.fastest());
          tile.load(blocks.get(b), from);
          for (int c = 0; c < space.outputs(); c++) {
            System.arraycopy(gradients[b][c], from, tile.gradients[c], 0, tile.count);
          }
          tiles.add(tile);
        }
      }
    }
    return tiles;
  }

  TileEvaluator evaluator(int atoms, Arena arena) {
    return TileEvaluator.of(space, atoms, tiles().get(0).length, space.fastest(), arena);
  }

  /** Returns the links' products with the gradients, and how these grow along the directions. */
  TileEvaluator.Gradient correlate(
      TileEvaluator evaluator, List<double[]> positions, double[] directions) {
    evaluator.set(space.weights(positions), directions);
    tiles().forEach(evaluator::correlate);
    return evaluator.gradient();
  }
}
