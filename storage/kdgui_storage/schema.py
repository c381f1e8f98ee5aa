"""Format version 1. Files in this format must open for ever: a change to it is a new version."""

from sqlalchemy import REAL, Column, Connection, Integer, LargeBinary, MetaData, Table, Text

from kdgui_storage.errors import DamagedError, ForeignError, NewerError

APPLICATION_ID = int.from_bytes(b"kdtr", "big")
FORMAT_VERSION = 1

metadata = MetaData()


def _table(name: str, key: str, nullable: tuple[str, ...] = (), /, **types: type) -> Table:
    columns: list[Column] = [Column(column, kind, nullable=column in nullable) for column, kind in types.items()]
    return Table(name, metadata, Column(key, Integer, primary_key=True), *columns)


revision = _table("revision", "id", token=Text, checksum=Text)
dataset = _table(
    "dataset",
    "id",
    ("root",),
    root=Integer,
    points=Integer,
    nodes=Integer,
    next_id=Integer,
    leaf_size=Integer,
    split=Text,
    balance=Integer,
    label_name=Text,
)
settings = _table("settings", "id", k=Integer, metric=Text, p=REAL, weights=Text, ties=Text, scale=Text)
features = _table("features", "axis", name=Text)
labels = _table("labels", "tag", name=Text, color=Text)
names = _table("names", "page", names=Text)
origin = _table("origin", "id", ("path", "revision"), title=Text, path=LargeBinary, revision=Text)
nodes = _table(
    "nodes",
    "id",
    ("split", "left_id", "right_id"),
    axis=Integer,
    split=REAL,
    left_id=Integer,
    right_id=Integer,
    points=LargeBinary,
)


def create(connection: Connection) -> None:
    connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.exec_driver_sql(f"PRAGMA user_version = {FORMAT_VERSION}")
    metadata.create_all(connection, checkfirst=False)


def check_application(connection: Connection) -> None:
    if connection.exec_driver_sql("PRAGMA application_id").scalar() != APPLICATION_ID:
        raise ForeignError("it is another program's SQLite database")


def check(connection: Connection) -> None:
    """Refuse a file whose tables are not this format's. Tables, views and indexes that a user added may stay."""
    check_application(connection)
    version = connection.exec_driver_sql("PRAGMA user_version").scalar_one()
    if version > FORMAT_VERSION:
        raise NewerError(version, FORMAT_VERSION)
    if version < 1:
        raise DamagedError(f"there is no format {version}")

    # A trigger, a view or a computed column would run the file's own SQL, which need never end.
    if connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE type = 'trigger'").first():
        raise DamagedError("a trigger was added to it")
    stored = set(connection.exec_driver_sql("SELECT name FROM sqlite_master WHERE rootpage > 0").scalars())
    for name, table in metadata.tables.items():
        if name not in stored:
            raise DamagedError(f"the table {name} is missing")
        columns = connection.exec_driver_sql(f"PRAGMA table_xinfo({name})")
        found = [(column.name, column.pk, column.hidden, column.dflt_value) for column in columns]
        if found != [(column.name, column.primary_key, 0, None) for column in table.columns]:
            raise DamagedError(f"the columns of the table {name} were changed")
