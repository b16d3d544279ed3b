package representer.spark;

import com.esotericsoftware.kryo.Kryo;
import org.apache.spark.serializer.KryoRegistrator;
import representer.data.Block;
import representer.data.SparseRows;

/** Registers every class of ours that Spark's serializer meets. */
public final class Registrator implements KryoRegistrator {
  @Override
  public void registerClasses(Kryo kryo) {
    kryo.register(Block.class);
    kryo.register(Block[].class);
    kryo.register(SparseRows.class);
    kryo.register(RawBlock.class);
    kryo.register(RawBlock[].class);
    kryo.register(Parcel.class);
    kryo.register(Parcel[].class);
  }
}
