package io.ladle.internal.runner;

import io.ladle.api.connector.TokenIssuer;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.internal.kerberos.Login;
import io.ladle.internal.kerberos.LoginKeeper.TokenRequest;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.Parallelism;
import io.ladle.internal.plan.Run;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.mapreduce.v2.api.HSClientProtocol;
import org.apache.hadoop.mapreduce.v2.api.protocolrecords.GetDelegationTokenRequest;
import org.apache.hadoop.mapreduce.v2.jobhistory.JHAdminConfig;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.apache.hadoop.yarn.util.Records;

/** The delegation tokens that stand in for the client's Kerberos ticket. */
public final class DelegationTokens {
  private DelegationTokens() {}

  /** Adds those that a run's tasks and its commit need to a job's credentials. */
  public static void forContainers(Run run, Credentials tokens, Configuration job)
      throws IOException {
    if (!Parallelism.of(job).local()) {
      TokenCache.obtainTokensForNamenodes(tokens, run.paths(), job);
      if (Login.current().isPresent()) {
        addConnectors(run, tokens);
      }
    }
  }

  /** How to get those that the client needs to follow a job and to settle it. */
  public static List<TokenRequest> forClient(JobSpec spec, JobScope scope, JobPlan plan) {
    Configuration hadoop = scope.setting().hadoop();
    List<TokenRequest> requests = new ArrayList<>();
    if (!plan.local()) {
      requests.add(tokens -> addCluster(hadoop, tokens));
    }
    spec.state()
        .ifPresent(
            state -> requests.add(tokens -> addFileSystems(hadoop, tokens, new Path(state))));
    for (Run run : scope.runs(plan.tables())) {
      requests.add(tokens -> addFileSystems(hadoop, tokens, run.paths()));
      requests.add(tokens -> addConnectors(run, tokens));
    }
    // Last, since a job can do without this server, and it may be down.
    if (!plan.local()) {
      requests.add(tokens -> addHistoryServer(hadoop, tokens));
    }
    return requests;
  }

  private static void addCluster(Configuration hadoop, Credentials tokens)
      throws IOException, InterruptedException {
    Cluster cluster = new Cluster(hadoop);
    try {
      addFileSystems(hadoop, tokens, cluster.getStagingAreaDir());
      Token<?> yarn = cluster.getDelegationToken(new Text(user()));
      tokens.addToken(yarn.getService(), yarn);
    } finally {
      cluster.close();
    }
  }

  private static void addHistoryServer(Configuration job, Credentials tokens) throws IOException {
    // Behind a firewall, Hadoop would keep trying until the ticket has expired.
    Configuration hadoop = new Configuration(job);
    hadoop.setInt(
        CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
    InetSocketAddress address =
        NetUtils.createSocketAddr(hadoop.get(JHAdminConfig.MR_HISTORY_ADDRESS));
    YarnRPC rpc = YarnRPC.create(hadoop);
    HSClientProtocol history =
        (HSClientProtocol) rpc.getProxy(HSClientProtocol.class, address, hadoop);
    try {
      GetDelegationTokenRequest request = Records.newRecord(GetDelegationTokenRequest.class);
      request.setRenewer(user());
      Token<?> token =
          ConverterUtils.convertFromYarn(
              history.getDelegationToken(request).getDelegationToken(), address);
      tokens.addToken(token.getService(), token);
    } finally {
      rpc.stopProxy(history, hadoop);
    }
  }

  private static void addFileSystems(Configuration hadoop, Credentials tokens, Path... paths)
      throws IOException {
    for (Path path : paths) {
      path.getFileSystem(hadoop).addDelegationTokens(user(), tokens);
    }
  }

  private static String user() throws IOException {
    return UserGroupInformation.getCurrentUser().getShortUserName();
  }

  private static void addConnectors(Run run, Credentials tokens) throws IOException {
    if (run.source() instanceof TokenIssuer source) {
      add(source, run.sourceKeys(), tokens);
    }
    if (run.sink() instanceof TokenIssuer sink) {
      add(sink, run.sinkKeys(), tokens);
    }
  }

  private static void add(TokenIssuer issuer, Options keys, Credentials tokens) throws IOException {
    Optional<Text> service = issuer.tokenService(keys).map(Text::new);
    if (service.isPresent() && tokens.getToken(service.get()) == null) {
      Token<TokenIdentifier> token = new Token<>();
      token.decodeFromUrlString(issuer.issueToken(keys));
      token.setService(service.get());
      tokens.addToken(service.get(), token);
    }
  }
}
