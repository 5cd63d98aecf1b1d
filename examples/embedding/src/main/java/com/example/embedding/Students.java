package com.example.embedding;

import io.ladle.mapreduce.LadleDBInputFormat;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Reads an Oracle query that has no order, in ten maps, to text. Arguments: URL USER FOLDER. */
public final class Students extends Configured implements Tool {

  static final class Student implements DBWritable {
    private String name;
    private String enrolled;

    @Override
    public void readFields(ResultSet result) throws SQLException {
      name = result.getString("name");
      enrolled = result.getString("enrolled");
    }

    @Override
    public void write(PreparedStatement statement) throws SQLException {
      statement.setString(1, name);
      statement.setString(2, enrolled);
    }
  }

  static final class ToText extends Mapper<LongWritable, Student, Text, Text> {
    @Override
    protected void map(LongWritable number, Student student, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(student.name), new Text(student.enrolled));
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    DBConfiguration.configureDB(
        getConf(), "oracle.jdbc.OracleDriver", args[0], args[1], System.getenv("DB_PASSWORD"));
    getConf().setInt("mapreduce.job.maps", 10);
    Job job = Job.getInstance(getConf(), "students");
    job.setJarByClass(Students.class);
    job.setMapperClass(ToText.class);
    job.setNumReduceTasks(0);
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    job.setInputFormatClass(LadleDBInputFormat.class);
    LadleDBInputFormat.setInput(
        job,
        Student.class,
        "SELECT name, TO_CHAR(enrolled, 'YYYY-MM-DD HH24:MI:SS') AS enrolled FROM student",
        "SELECT COUNT(*) FROM student");
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Students(), args));
  }
}
