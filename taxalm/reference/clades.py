"""One name for each clade of uncultured microbes, whatever the database calls it.

The commonest bacteria of lakes are ``ACK-M1`` in Greengenes, ``hgcI clade`` in SILVA and
``Nanopelagicaceae`` in GTDB. Most public samples of soil and water use Greengenes, so without this
table the network would not recognise the same communities in a user's SILVA table. The signatures
do not use it, since those that users saved must predict as they did.
"""

from functools import cache

from taxalm.profiles.taxonomy import RANK_OF
from taxalm.reference.taxa import Communities, common_path

# For each taxon, the names that are filed under it. A few of them are only a part of it, or a close
# relative that databases do not tell from it. Model-labelled.
OTHER_NAMES = {
    # Acidobacteriota
    "Vicinamibacteria": "Acidobacteria-6 Subgroup_6 Acidobacteria_Gp6",
    "Vicinamibacterales": "iii1-15 Gp6",
    "Blastocatellia": (
        "[Chloracidobacteria] Subgroup_4 Acidobacteria_Gp4 Gp4 Blastocatellia_(Subgroup_4)"
    ),
    "Pyrinomonadaceae": "RB41",
    "Blastocatellaceae": "Ellin6075",
    "Terriglobales": "Koribacteraceae Koribacter Acidobacteriales Acidobacteria_Gp1",
    "Terriglobia": (
        "DA052 Ellin6513 Subgroup_2 Acidobacteria_Gp2 Solibacteres Acidobacteriae Acidobacteriia"
    ),
    "Bryobacterales": "Solibacterales Subgroup_3 Acidobacteria_Gp3",
    "Thermoanaerobaculaceae": "Sva0725 Subgroup_10 Subgroup_23",
    "Holophagae": "iii1-8 Subgroup_7",
    # Actinomycetota
    "Actinomycetota": "Actinobacteriota",
    "Actinomycetes": "Actinomycetia",
    "Candidatus_Nanopelagicales": (
        "ACK-M1 hgcI_clade Nanopelagicales Nanopelagicaceae Planktophila Nanopelagicus "
        "Candidatus_Planktophila Candidatus_Nanopelagicus Candidatus_Nanopelagicaceae"
    ),
    "Ilumatobacteraceae": "C111 CL500-29_marine_group",
    "Candidatus_Actinomarina": "OCS155 Actinomarina",
    "Microtrichaceae": "Sva0996_marine_group ZA3409c wb1_P06 SC3-41 TK06",
    "Solirubrobacterales": "67-14",
    # Bacteroidota
    "Prevotellaceae": "[Paraprevotellaceae] CF231 YRC22",
    "Saprospirales": "[Saprospirales]",
    "Chitinophagia": "[Saprospirae]",
    "Rhodothermia": "[Rhodothermi]",
    "Balneolaceae": "[Balneolaceae]",
    "Ignavibacteriales": "BSV26 Kryptoniales",
    # Bacillota
    "Peptoniphilaceae": "[Tissierellaceae]",
    "Anaerovoracaceae": "[Mogibacteriaceae]",
    "Peptostreptococcaceae": "SMB53 Clostridium_XI",
    # Pseudomonadota
    "Pelagibacterales": "SAR11_clade",
    "SAR86_clade": "SAR86",
    "Halieaceae": "OM60 OM60(NOR5)_clade",
    "Porticoccaceae": "HTCC2207 SAR92_clade",
    "Candidatus_Thioglobus": "SUP05 SUP05_cluster",
    "Woeseiaceae": "JTB255_marine_benthic_group",
    "Nitrosomonadaceae": "Ellin6067 MND1 IS-44",
    "Micropepsaceae": "Ellin329",
    "Beijerinckiaceae": "1174-901-12",
    "Paracoccaceae": "Roseobacteraceae",
    "Nitrobacteraceae": "Xanthobacteraceae Bradyrhizobiaceae",
    "Endozoicomonadaceae": "Endozoicimonaceae",
    "SAR324": "Sva0853 SAR324_clade(Marine_group_B)",
    # Verrucomicrobiota and Planctomycetota
    "Candidatus_Udaeobacter": "DA101 DA101_soil_group Udaeobacter",
    "Pedosphaeraceae": (
        "[Pedosphaerae] [Pedosphaerales] Ellin515 Ellin517 auto67_4W R4-41B "
        "OPB35_soil_group Subdivision3"
    ),
    "Opitutia": "Opitutae",
    "Puniceicoccaceae": "[Cerasicoccales] [Cerasicoccaceae]",
    "Kiritimatiellia": "Verruco-5 WCHB1-41 RFP12 Kiritimatiellae",
    "Tepidisphaerales": "WD2101 WD2101_soil_group",
    # Other bacteria
    "Thermodesulfobacteriota": "Desulfobacterota",
    "Thermodesulfovibrionia": "[Thermodesulfovibrionaceae]",
    "Anaerolineaceae": "Anaerolinaceae",
    "KD4-96": "Ellin6529",
    "SAR202_clade": "SAR202",
    "Cyanophyceae": "Synechococcophycideae Oscillatoriophycideae Nostocophycideae Cyanobacteriia",
    "Candidatus_Melainabacteria": "4C0d-2 Melainabacteria",
    "Spirochaetia": "Spirochaetes",
    "Atribacterota": "OP9 JS1 Caldatribacteriota Atribacteria",
    "Latescibacterota": "WS3 Latescibacteria",
    "Candidatus_Aminicenantes": "OP8 Aminicenantales Aminicenantia",
    "Omnitrophota": "OP3 Candidatus_Omnitrophica",
    "Candidatus_Marinimicrobia": "SAR406 Marinimicrobia_(SAR406_clade) Marinisomatota",
    "Candidatus_Saccharibacteria": "TM7 Saccharimonadia Saccharibacteria",
    "Candidatus_Parcubacteria": (
        "OD1 Parcubacteria Paceibacteria Candidatus_Nomurabacteria "
        "Candidatus_Kaiserbacteria Candidatus_Adlerbacteria Candidatus_Moranbacteria"
    ),
    "Calditrichaceae": "Caldithrixaceae Caldithrixales Caldithrixae",
    # Archaea
    "Candidatus_Bathyarchaeota": "MCG Bathyarchaeia",
    "Candidatus_Lokiarchaeota": "MBGB Lokiarchaeia",
    "Candidatus_Woesearchaeota": "[Parvarchaea] YLA114",
    "Nitrosopumilaceae": "Cenarchaeaceae Cenarchaeales",
}
_TAXON_OF = {name: taxon for taxon, names in OTHER_NAMES.items() for name in names.split()}


def unify_clades(communities: Communities) -> Communities:
    """Move the reads of each clade to the one name that it has here."""
    paths = [unified_path(path) for path in communities.paths]
    return Communities.from_paths(communities.shares, paths)


@cache
def unified_path(path: tuple[str, ...]) -> tuple[str, ...]:
    """Replace the lowest listed name of a path, and its ancestors. Names of lower rank stay.

    >>> unified_path(common_path("o__SAR11_clade"))[-1]
    'o__Pelagibacterales'
    """
    for depth in reversed(range(len(path))):
        if taxon := _TAXON_OF.get(path[depth][3:]):
            above = common_path(taxon)
            rank = RANK_OF[above[-1][0]]
            below = [name for name in path[depth + 1 :] if RANK_OF[name[0]] > rank]
            return (*above, *below)
    return path
