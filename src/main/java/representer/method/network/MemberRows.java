package representer.method.network;

import com.google.common.collect.Lists;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import representer.method.network.MemberRound.Trained;
import representer.rows.Block;
import representer.rows.HashShuffle;
import representer.rows.LocalRows;
import representer.rows.LocalWorkers;
import representer.rows.Merger;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.rows.Tasks;
import representer.rows.Workers;
import representer.rows.sample.Seeds;

/** The shuffled rows that members train on, and how a round is spread over the cores. */
interface MemberRows extends AutoCloseable {
  Rows rows();

  /** Returns the members' results by their numbers. */
  Map<Integer, Trained> run(MemberRound round, int number);

  @Override
  void close();

  /** A small table goes whole to every executor, and each member is a task. */
  static MemberRows whole(Rows rows, HashShuffle shuffle) {
    Block[] blocks = LocalWorkers.of(rows, shuffle).shares().get(0).toArray(Block[]::new);
    Tasks tasks = rows.tasks();
    Tasks.Shared<Block[]> shared = tasks.share(blocks);
    return new MemberRows() {
      @Override
      public Rows rows() {
        return new LocalRows(List.of(blocks));
      }

      @Override
      public Map<Integer, Trained> run(MemberRound round, int number) {
        return tasks.run(new OnWhole(round, shared));
      }

      @Override
      public void close() {
        shared.close();
      }
    };
  }

  /**
   * A large one is dealt to workers, and the members move on to others each round.
   *
   * @param replicas the workers that train each member in a round, and are then averaged
   */
  static MemberRows dealt(Rows rows, HashShuffle shuffle, int replicas) {
    Workers workers = rows.deal(shuffle);
    return new MemberRows() {
      @Override
      public Rows rows() {
        return workers;
      }

      @Override
      public Map<Integer, Trained> run(MemberRound round, int number) {
        return workers.run(new OnShares(round, number, shuffle, replicas));
      }

      @Override
      public void close() {
        workers.close();
      }
    };
  }

  /** How the tasks of a round combine. Their results must be of a serializable type. */
  interface OfRound extends Merger<TreeMap<Integer, Trained>> {
    MemberRound round();

    @Override
    @SuppressWarnings("NonApiType")
    default TreeMap<Integer, Trained> merge(
        TreeMap<Integer, Trained> left, TreeMap<Integer, Trained> right) {
      return MemberRound.merge(left, right);
    }

    @Override
    default long bytes() {
      return round().bytes();
    }
  }

  /** One task a member. */
  record OnWhole(MemberRound round, Tasks.Shared<Block[]> table)
      implements Tasks.Work<TreeMap<Integer, Trained>>, OfRound {
    @Override
    public int pieces() {
      return round.states().size();
    }

    @Override
    public TreeMap<Integer, Trained> run(int member) {
      return round.train(member, List.of(table.get()), round.first());
    }
  }

  /**
   * One task a worker. Each round has a turn for each replica of each member, and the turns go
   * round the workers, so a worker may have none or several.
   */
  record OnShares(MemberRound round, int number, HashShuffle shuffle, int replicas)
      implements Pass<TreeMap<Integer, Trained>>, OfRound {
    @Override
    public TreeMap<Integer, Trained> sum(Iterator<Block> blocks) {
      List<Block> share = Lists.newArrayList(blocks);
      TreeMap<Integer, Trained> results = new TreeMap<>();
      int members = round.states().size();
      int turns = members * replicas;
      int workers = shuffle.workers();
      long before = (long) number * turns;
      // A regular shift could keep a member to a few of many workers.
      long shift = workers <= turns ? number : Seeds.combine(0, number);
      int first =
          share.isEmpty() ? turns : Math.floorMod(shuffle.workerOf(share.get(0)) - before, workers);
      for (int turn = first; turn < turns; turn += workers) {
        long visits = (before + turn) / workers / members;
        results.putAll(
            round.train(Math.floorMod(turn + shift, members), share, visits * round.steps()));
      }
      return results;
    }
  }
}
