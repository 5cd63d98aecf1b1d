<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ladle</groupId>
    <artifactId>ladle-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>dialect-mysql</artifactId>
  <description>The MySQL and MariaDB dialect</description>

  <properties>
    <ladle.plugin.class>io.ladle.dialect.mysql.internal.driver.MySqlPlugin</ladle.plugin.class>
    <ladle.plugin.drivers>com.mysql.cj.jdbc.Driver,org.mariadb.jdbc.Driver</ladle.plugin.drivers>
    <ladle.plugin.provides>dialect=mysql,url=jdbc:mysql:,url=jdbc:mysql+srv:,url=jdbc:mariadb:</ladle.plugin.provides>
    <!-- No value may depend on these, and no table on the size of the heap. -->
    <argLine>
      -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m -Duser.timezone=Pacific/Chatham
      -Duser.language=tr -Duser.country=TR -Dfile.encoding=ISO-8859-1
    </argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- Its dependencies serve the X protocol and cloud sign-in, not JDBC. -->
    <dependency>
      <groupId>com.mysql</groupId>
      <artifactId>mysql-connector-j</artifactId>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>mysql-binlog-connector-java</artifactId>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <version>1.5.7-24</version>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>plugin-jar</id>
            <configuration>
              <filters combine.children="append">
                <!-- The binlog's client links to these classes, but is never asked to unpack. -->
                <filter>
                  <artifact>com.github.luben:zstd-jni</artifact>
                  <includes><include>com/github/luben/**</include></includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
