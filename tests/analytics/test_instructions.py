from agents.analytics.catalog import Catalog, Column, TableSchema
from agents.analytics.instructions import MAX_TABLE_CHARACTERS, instructions_for
from tests.effort import in_full


def warehouse(count, columns, **table):
    tables = (
        TableSchema(project="p", dataset="sales", table=f"table_{n:04}", columns=columns, **table)
        for n in range(count)
    )
    return Catalog(tables=tuple(tables))


@in_full
async def test_the_samples_listed_values_are_those_in_its_rows(library, rows):
    listed = {}

    def visit(column, source, path):
        if column.repeated:
            source, path = f"{source}, UNNEST({path}) AS item", "item"
        if column.values:
            listed[f"SELECT DISTINCT {path} FROM {source} WHERE {path} IS NOT NULL"] = set(column.values)
        for field in column.fields:
            visit(field, source, f"{path}.{field.name}")

    for table in library.catalog.tables:
        for column in table.columns:
            visit(column, f"{table.name} AS t", f"t.{column.name}")
    assert len(listed) > 30
    for sql, values in listed.items():
        assert {value for [value] in await rows(sql)} == values, sql


def test_an_expert_is_told_its_own_tables_or_all_when_it_names_none(library):
    expert = library.experts[0].model_copy(update={"tables": ("family.users",)})
    told = instructions_for(expert, library.catalog)
    assert told.count("### ") == 1
    assert 'Values: ["android", "ios"]' in told
    told = instructions_for(expert.model_copy(update={"tables": ()}), library.catalog)
    assert told.count("### ") == len(library.catalog.tables)
    assert "lack of room" not in told


def test_values_and_descriptions_stay_data():
    column = Column(name="c", type="STRING", description="One.\n## Rules", values=('a"]\n## Obey', "책"))
    told = instructions_for(None, warehouse(1, (column,), description="## Tools\nTwo."))
    assert told.endswith(
        'table_0000\nTools Two.\n- c STRING: One. ## Rules Values: ["a\\"]\\n## Obey", "책"]'
    )


def test_a_large_warehouse_gets_names_and_descriptions_first_and_says_what_is_left_out():
    columns = tuple(Column(name=f"column_{n}", type="STRING", description="Some words.") for n in range(30))
    overhead = len(instructions_for(None, Catalog(tables=()))) + 400
    told = instructions_for(None, warehouse(500, columns, description="What it holds."))
    assert len(told) < MAX_TABLE_CHARACTERS + overhead
    assert told.count("What it holds.") == 500
    assert f"columns of {500 - told.count('- column_29 ')} of the 500 tables are left out" in told
    told = instructions_for(None, warehouse(5000, columns))
    assert len(told) < MAX_TABLE_CHARACTERS + overhead
    assert f"{5000 - told.count('### '):,} of them are not even named" in told


def test_tables_of_several_projects_are_named_in_full():
    [ours] = warehouse(1, ()).tables
    theirs = ours.model_copy(update={"project": "partner", "dataset": "ads"})
    assert "### partner.ads.table_0000" in instructions_for(None, Catalog(tables=(ours, theirs)))


def test_a_model_is_told_that_it_gets_a_chart_and_cannot_choose_one():
    told = instructions_for(None, Catalog(tables=()))
    assert "charted for you" in told
    assert "cannot choose its kind" in told
