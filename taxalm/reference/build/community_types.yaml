# The taxa that are typical of each kind of sample, from which simulation.py draws training samples.
#
# The lists are model-labelled: a language model wrote them from its knowledge of microbial ecology.
# They are not measurements. The keys are the kinds of kinds.py, and then the names of community
# types. In a type, a `dominant` taxon has about 15% of the reads, a `common` one 2.5% and a `minor`
# one 0.3%. A name above the genus stands for reads that classifiers leave at that rank.

adult gut:
  Bacteroides-rich stool:
    dominant: Bacteroides Faecalibacterium Blautia Lachnospiraceae
    common: Agathobacter Roseburia Alistipes Parabacteroides Ruminococcus Bifidobacterium Gemmiger
      Coprococcus Dorea Anaerostipes Fusicatenibacter Mediterraneibacter Oscillospiraceae
      Akkermansia Collinsella Lachnospira
    minor: Anaerobutyricum Sutterella Parasutterella Bilophila Odoribacter Barnesiella Dialister
      Phascolarctobacterium Streptococcus Escherichia Oscillibacter Lachnoclostridium Flavonifractor
      Butyricicoccus Eggerthella Methanobrevibacter Haemophilus Veillonella Romboutsia
      Christensenellaceae
  rural stool:
    dominant: Prevotella Faecalibacterium Oscillospiraceae Lachnospiraceae
    common: Succinivibrio Agathobacter Roseburia Blautia Ruminococcus Coprococcus Dorea
      Catenibacterium Holdemanella Alloprevotella Dialister Treponema Gemmiger Clostridium
      Escherichia Lachnospira Phascolarctobacterium
    minor: Bacteroides Collinsella Bifidobacterium Sutterella Haemophilus Streptococcus Romboutsia
      Oscillibacter Mitsuokella Megasphaera Senegalimassilia Slackia Methanobrevibacter
      Parabacteroides Butyrivibrio Anaerostipes Fusicatenibacter Mediterraneibacter
      Christensenellaceae Klebsiella Desulfovibrio Anaerovibrio Elusimicrobium
  inflamed or antibiotic-treated gut:
    dominant: Bacteroides Escherichia Mediterraneibacter
    common: Lachnoclostridium Blautia Parabacteroides Veillonella Streptococcus Enterococcus
      Klebsiella Thomasclavelia Faecalibacterium Akkermansia Bifidobacterium Lachnospiraceae
    minor: Flavonifractor Hungatella Eggerthella Fusobacterium Sutterella Clostridioides Haemophilus
      Alistipes Bilophila Anaerostipes Dialister Lactobacillus Sellimonas Tyzzerella Eisenbergiella

infant gut:
  breast-fed infant:
    dominant: Bifidobacterium Escherichia
    common: Bacteroides Streptococcus Veillonella Klebsiella Enterococcus Clostridium
      Enterobacteriaceae Lactobacillus
    minor: Staphylococcus Collinsella Parabacteroides Mediterraneibacter Haemophilus Rothia
      Actinomyces Thomasclavelia Eggerthella Megasphaera
  preterm infant:
    dominant: Klebsiella Enterococcus Escherichia Staphylococcus
    common: Enterobacter Clostridium Veillonella Enterobacteriaceae
    minor: Streptococcus Bifidobacterium Citrobacter Serratia Finegoldia Cutibacterium
      Clostridioides

mouth:
  saliva and tongue:
    dominant: Streptococcus Prevotella Veillonella Neisseria Haemophilus
    common: Fusobacterium Porphyromonas Rothia Actinomyces Leptotrichia Gemella Granulicatella
      Alloprevotella Schaalia
    minor: Capnocytophaga Campylobacter Oribacterium Aggregatibacter Lautropia Selenomonas
      Megasphaera Atopobium Lachnoanaerobaculum Stomatobaculum Solobacterium Treponema
      Corynebacterium Tannerella Kingella Catonella Peptostreptococcus Abiotrophia Bergeyella
  dental plaque:
    dominant: Streptococcus Actinomyces Fusobacterium Corynebacterium
    common: Capnocytophaga Leptotrichia Prevotella Veillonella Neisseria Rothia Haemophilus
      Porphyromonas Lautropia Selenomonas Aggregatibacter Campylobacter
    minor: Cardiobacterium Kingella Eikenella Tannerella Treponema Gemella Granulicatella
      Abiotrophia Lachnoanaerobaculum Parvimonas Dialister Johnsonella Olsenella
  periodontal pocket:
    dominant: Fusobacterium Porphyromonas Prevotella Treponema
    common: Tannerella Filifactor Fretibacterium Parvimonas Streptococcus Selenomonas Campylobacter
      Actinomyces Veillonella
    minor: Desulfobulbus Dialister Peptostreptococcus Mogibacterium Capnocytophaga Leptotrichia
      Catonella Mycoplasma Olsenella Corynebacterium
  cheek:
    dominant: Streptococcus Haemophilus
    common: Gemella Veillonella Neisseria Rothia Granulicatella Prevotella
    minor: Actinomyces Fusobacterium Porphyromonas Lautropia Leptotrichia Alloprevotella
      Capnocytophaga Abiotrophia

skin:
  sebaceous skin:
    dominant: Cutibacterium Staphylococcus
    common: Corynebacterium Lawsonella Streptococcus
    minor: Anaerococcus Finegoldia Peptoniphilus Micrococcus Enhydrobacter Acinetobacter Kocuria
      Paracoccus Rothia Haemophilus Neisseriaceae Actinomyces
  moist skin:
    dominant: Staphylococcus Corynebacterium
    common: Anaerococcus Cutibacterium Finegoldia Peptoniphilus Micrococcus
    minor: Dermabacter Brevibacterium Kocuria Acinetobacter Streptococcus Prevotella Porphyromonas
      Facklamia Helcococcus Enhydrobacter Kytococcus
  dry skin and hands:
    dominant: Cutibacterium Staphylococcus Corynebacterium Streptococcus
    common: Micrococcus Acinetobacter Enhydrobacter Lactobacillus Kocuria Paracoccus Haemophilus
      Rothia
    minor: Anaerococcus Finegoldia Peptoniphilus Neisseria Veillonella Prevotella Gemella
      Granulicatella Actinomyces Pseudomonas Chryseobacterium Sphingomonas Brevundimonas Roseomonas
      Dermacoccus Brachybacterium Janibacter Lawsonella Fusobacterium

vagina:
  Lactobacillus-dominated vagina:
    dominant: Lactobacillus
    minor: Gardnerella Ureaplasma Prevotella Finegoldia Anaerococcus Peptoniphilus Dialister
      Streptococcus Corynebacterium Atopobium Limosilactobacillus
  bacterial vaginosis:
    dominant: Gardnerella Prevotella Lactobacillus
    common: Atopobium Fannyhessea Sneathia Megasphaera Dialister Aerococcus
    minor: Mobiluncus Mycoplasma Parvimonas Gemella Peptoniphilus Anaerococcus Porphyromonas
      Mageeibacillus Peptostreptococcus Ureaplasma Finegoldia

nose:
  adult nostril:
    dominant: Corynebacterium Staphylococcus
    common: Cutibacterium Dolosigranulum Lawsonella Peptoniphilus Anaerococcus Moraxella
      Neisseriaceae
    minor: Finegoldia Streptococcus Haemophilus Klebsiella Campylobacter Rothia Prevotella
  Dolosigranulum-rich nose:
    dominant: Corynebacterium Dolosigranulum
    common: Staphylococcus Moraxella Streptococcus Cutibacterium
    minor: Haemophilus Peptoniphilus Anaerococcus Lawsonella Finegoldia Neisseriaceae
  child's nasopharynx:
    dominant: Moraxella Haemophilus Streptococcus
    common: Dolosigranulum Corynebacterium Staphylococcus
    minor: Neisseria Gemella Veillonella Alloprevotella Fusobacterium Prevotella Ornithobacterium
      Helcococcus Granulicatella Porphyromonas

lung:
  lower airways:
    dominant: Prevotella Streptococcus Veillonella
    common: Haemophilus Neisseria Fusobacterium Porphyromonas Rothia Pseudomonas Alloprevotella
      Granulicatella Actinomyces
    minor: Tropheryma Gemella Leptotrichia Staphylococcus Moraxella Megasphaera Campylobacter
      Sphingomonas Acinetobacter Corynebacterium Cutibacterium Ralstonia Mycoplasma
  infected airways:
    dominant: Pseudomonas Staphylococcus Haemophilus Streptococcus
    common: Prevotella Veillonella Rothia Achromobacter Stenotrophomonas Burkholderia Moraxella
    minor: Gemella Granulicatella Actinomyces Porphyromonas Fusobacterium Neisseria Mycobacterium
      Atopobium Capnocytophaga

rodent gut:
  laboratory mouse:
    dominant: Muribaculaceae Lachnospiraceae Lactobacillus
    common: Bacteroides Alistipes Oscillospiraceae Ligilactobacillus Akkermansia Muribaculum
      Duncaniella Alloprevotella Helicobacter Turicibacter Dubosiella Faecalibaculum Oscillibacter
      Prevotellaceae
    minor: Mucispirillum Desulfovibrio Enterorhabdus Adlercreutzia Odoribacter Parabacteroides
      Parasutterella Bifidobacterium Anaeroplasma Roseburia Acetatifactor Rikenella Ruminococcus
      Anaerotruncus Limosilactobacillus Lachnoclostridium Intestinimonas
  mouse on a high-fat diet:
    dominant: Lachnospiraceae Faecalibaculum Desulfovibrionaceae Lactobacillus
    common: Muribaculaceae Akkermansia Allobaculum Ileibacterium Dubosiella Bacteroides
      Oscillibacter Blautia Lactococcus Romboutsia Alistipes Bifidobacterium Oscillospiraceae
    minor: Mucispirillum Bilophila Enterorhabdus Acetatifactor Anaerotruncus Odoribacter
      Helicobacter Parabacteroides Olsenella Parasutterella
  rat:
    dominant: Lactobacillus Muribaculaceae Lachnospiraceae Oscillospiraceae
    common: Prevotella Romboutsia Turicibacter Ruminococcus Bacteroides Ligilactobacillus
      Limosilactobacillus Alloprevotella Clostridium Blautia Allobaculum Akkermansia
    minor: Phascolarctobacterium Treponema Desulfovibrio Helicobacter Rothia Parabacteroides
      Bifidobacterium Oscillibacter Roseburia Parasutterella Christensenellaceae Adlercreutzia
      Alistipes Quinella Dubosiella

primate gut:
  macaque:
    dominant: Prevotella Oscillospiraceae Lactobacillus Lachnospiraceae
    common: Treponema Streptococcus Rikenellaceae Alloprevotella Faecalibacterium Succinivibrio
      Ruminococcus Blautia Helicobacter Christensenellaceae Limosilactobacillus Ligilactobacillus
      Sarcina Muribaculaceae
    minor: Campylobacter Anaerovibrio Phascolarctobacterium Catenibacterium Dialister Fibrobacter
      Methanobrevibacter Brachyspira Roseburia Coprococcus Dorea Oribacterium Holdemanella
      Sphaerochaeta
  wild ape:
    dominant: Lachnospiraceae Prevotellaceae Erysipelotrichaceae Oscillospiraceae
    common: Prevotella Treponema Rikenellaceae Atopobiaceae Olsenella Flexilinea Anaerolineaceae
      Christensenellaceae Sarcina Oribacterium Eggerthellaceae Sphaerochaeta Solobacterium
    minor: Mogibacterium Methanobrevibacter Methanomethylophilaceae Fibrobacter Succinivibrio
      Phascolarctobacterium Dialister Butyrivibrio Faecalibacterium Senegalimassilia Slackia

mammal gut:
  pig:
    dominant: Prevotella Lactobacillus Clostridium Oscillospiraceae
    common: Streptococcus Terrisporobacter Megasphaera Limosilactobacillus Muribaculaceae
      Rikenellaceae Treponema Alloprevotella Christensenellaceae Phascolarctobacterium
      Lachnospiraceae Blautia Turicibacter Romboutsia Ruminococcus Succinivibrio Faecalibacterium
      Gemmiger
    minor: Anaerovibrio Mitsuokella Campylobacter Methanobrevibacter Sphaerochaeta Fibrobacter
      Roseburia Dialister Acidaminococcus Catenibacterium Parabacteroides Escherichia Desulfovibrio
      Oribacterium Solobacterium Selenomonas Helicobacter Chlamydia Coprococcus
  piglet:
    dominant: Lactobacillus Bacteroides Escherichia
    common: Fusobacterium Clostridium Limosilactobacillus Prevotella Muribaculaceae Oscillospiraceae
      Christensenellaceae Lachnoclostridium Phascolarctobacterium Streptococcus Rikenellaceae
      Actinobacillus
    minor: Butyricimonas Campylobacter Desulfovibrio Cloacibacillus Pyramidobacter
      Methanobrevibacter Sphaerochaeta Veillonella Alloprevotella Parabacteroides Trueperella
      Helicobacter Sutterella
  rumen:
    dominant: Prevotella Lachnospiraceae Oscillospiraceae Bacteroidales
    common: Rikenellaceae Ruminococcus Butyrivibrio Succiniclasticum Christensenellaceae Fibrobacter
      Treponema Methanobrevibacter Succinivibrionaceae Selenomonas Muribaculaceae
    minor: Pseudobutyrivibrio Saccharofermentans Acetitomaculum Mogibacterium Ruminobacter
      Anaeroplasma Anaerovibrio Olsenella Papillibacter Desulfovibrio Schwartzia Methanosphaera
      Pyramidobacter Sharpea Oribacterium
  cattle, sheep and deer faeces:
    dominant: Oscillospiraceae Lachnospiraceae Rikenellaceae
    common: Bacteroides Alistipes Prevotellaceae Christensenellaceae Romboutsia Paeniclostridium
      Treponema Akkermansia Ruminococcus Methanobrevibacter Muribaculaceae Bacteroidales Monoglobus
      Phascolarctobacterium
    minor: Turicibacter Clostridium Methanocorpusculum Alloprevotella Bifidobacterium Mogibacterium
      Fibrobacter Oscillibacter Campylobacter Paludibacteraceae Anaerovoracaceae
  horse and other hindgut fermenters:
    dominant: Lachnospiraceae Oscillospiraceae Bacteroidales Rikenellaceae
    common: Treponema Fibrobacter Prevotellaceae Ruminococcus Christensenellaceae Kiritimatiellia
      Phascolarctobacterium Streptococcus Anaerovoracaceae
    minor: Methanocorpusculum Methanobrevibacter Akkermansia Saccharofermentans Mogibacterium
      Pseudobutyrivibrio Ligilactobacillus Anaerovibrio Papillibacter Sphaerochaeta Synergistaceae
      Paludibacteraceae
  dog:
    dominant: Fusobacterium Bacteroides Peptacetobacter Blautia
    common: Prevotella Megamonas Alloprevotella Peptostreptococcaceae Collinsella Faecalibacterium
      Sutterella Turicibacter Catenibacterium Mediterraneibacter Streptococcus Allobaculum
      Clostridium Romboutsia Holdemanella Lactobacillus
    minor: Phascolarctobacterium Anaerobiospirillum Helicobacter Escherichia Slackia Peptococcus
      Campylobacter Thomasclavelia Parasutterella Lachnoclostridium
  cat and wild carnivores:
    dominant: Collinsella Peptacetobacter Blautia Clostridium
    common: Fusobacterium Bacteroides Prevotella Megasphaera Megamonas Peptostreptococcaceae
      Escherichia Catenibacterium Holdemanella Bifidobacterium Mediterraneibacter Olsenella
      Paeniclostridium
    minor: Slackia Peptococcus Sutterella Anaerobiospirillum Helicobacter Campylobacter Enterococcus
      Solobacterium Negativibacillus Libanicoccus Dialister
  rabbit:
    dominant: Oscillospiraceae Lachnospiraceae Eubacteriales
    common: Ruminococcus Muribaculaceae Akkermansia Christensenellaceae Bacteroides Alistipes
      Rikenellaceae Eubacteriaceae Barnesiellaceae Monoglobus
    minor: Campylobacter Desulfovibrio Marvinbryantia Tyzzerella Anaeroplasma Papillibacter
      Atopobiaceae Eggerthellaceae Methanosphaera Oxalobacter
  bats, bears and pandas:
    dominant: Escherichia Streptococcus Clostridium Enterobacteriaceae
    common: Mycoplasma Helicobacter Enterococcus Lactococcus Turicibacter Romboutsia Weissella
      Ureaplasma Pasteurellaceae Terrisporobacter
    minor: Cetobacterium Plesiomonas Hafnia Gemella Paeniclostridium Leuconostoc Edwardsiella
      Campylobacter Sarcina Vagococcus

bird gut:
  chicken caecum:
    dominant: Lachnospiraceae Oscillospiraceae Faecalibacterium Mediterraneibacter
    common: Alistipes Bacteroides Lactobacillus Ligilactobacillus Limosilactobacillus Butyricicoccus
      Gemmiger Eisenbergiella Barnesiella Blautia Thomasclavelia Escherichia Eubacteriales
      Negativibacillus
    minor: Sellimonas Oscillibacter Flavonifractor Pseudoflavonifractor Anaerotruncus Fournierella
      Anaerofilum Intestinimonas Helicobacter Campylobacter Bilophila Romboutsia Anaerostipes
      Tyzzerella Merdibacter Enterococcus Anaeroplasma
  adult hen, duck and goose caecum:
    dominant: Bacteroides Rikenellaceae Lachnospiraceae Oscillospiraceae
    common: Megamonas Phascolarctobacterium Desulfovibrio Prevotellaceae Faecalibacterium
      Mediterraneibacter Lactobacillus Parabacteroides Alistipes Olsenella Fusobacterium
      Muribaculaceae
    minor: Mucispirillum Synergistes Sphaerochaeta Methanobrevibacter Methanocorpusculum Sutterella
      Anaerobiospirillum Campylobacter Helicobacter Megasphaera Elusimicrobium Peptococcus
      Romboutsia Barnesiella
  poultry ileum and droppings:
    dominant: Lactobacillus Ligilactobacillus Limosilactobacillus Romboutsia
    common: Enterococcus Candidatus_Arthromitus Escherichia Turicibacter Streptococcus Clostridium
    minor: Gallibacterium Corynebacterium Staphylococcus Helicobacter Aeriscardovia Brachybacterium
      Brevibacterium Weissella Faecalibacterium Lachnospiraceae Jeotgalicoccus Facklamia
  wild bird:
    dominant: Catellicoccus Enterococcus Escherichia Ligilactobacillus
    common: Campylobacter Helicobacter Mycoplasma Ureaplasma Clostridium Corynebacterium
      Fusobacterium Cetobacterium Candidatus_Arthromitus Staphylococcus
    minor: Rickettsiella Lactococcus Psychrobacter Pseudomonas Sphingomonas Methylobacterium
      Carnobacterium Romboutsia Diplorickettsiaceae Actinomyces

fish or reptile gut:
  freshwater fish:
    dominant: Cetobacterium Aeromonas
    common: Plesiomonas Shewanella Vibrio Pseudomonas Romboutsia Clostridium Bacteroides Mycoplasma
      Barnesiellaceae Erysipelotrichaceae Peptostreptococcaceae
    minor: Flavobacterium Chitinibacter Brevinema Acinetobacter Rhodobacteraceae Pirellulaceae
      Mycobacterium Legionella Bosea Reyranella Crenobacter Luteolibacter Gemmobacter Deefgea
  salmon and trout:
    dominant: Mycoplasma Aliivibrio Photobacterium
    common: Brevinema Vibrio Carnobacterium Lactobacillus Mycoplasmataceae Pseudomonas Aeromonas
    minor: Weissella Leuconostoc Lactococcus Shewanella Deefgea Bacillus Corynebacterium
      Streptococcus Peptostreptococcus Psychrobacter Yersinia Oceanobacillus
  marine fish:
    dominant: Photobacterium Vibrio
    common: Enterovibrio Aliivibrio Shewanella Endozoicomonas Brevinema Mycoplasma Clostridium
      Propionigenium Cetobacterium Epulopiscium Desulfovibrionaceae
    minor: Pseudoalteromonas Synechococcus Pirellulaceae Rhodobacteraceae Ralstonia Psychrobacter
      Ferrimonas Akkermansia Rikenellaceae
  reptiles and amphibians:
    dominant: Bacteroides Lachnospiraceae Enterobacteriaceae
    common: Parabacteroides Clostridium Citrobacter Akkermansia Desulfovibrio Oscillospiraceae
      Erysipelotrichaceae Odoribacter Cetobacterium Salmonella Eubacterium Romboutsia
    minor: Rikenella Bilophila Alistipes Helicobacter Morganella Aeromonas Hungatella Anaerotruncus
      Edwardsiella Providencia Fusobacterium Coprobacillus Dielma

animal surface:
  amphibian and freshwater fish skin:
    dominant: Pseudomonas Comamonadaceae Acinetobacter
    common: Flavobacterium Chryseobacterium Janthinobacterium Aeromonas Stenotrophomonas Pedobacter
      Sphingomonas Oxalobacteraceae Enterobacteriaceae Sanguibacter Rhodoferax
    minor: Sphingobacterium Undibacterium Rheinheimera Deefgea Methylotenera Cetobacterium
      Limnohabitans Duganella Deinococcus Cellulomonas
  marine fish skin and gills:
    dominant: Psychrobacter Vibrio Shewanella Pseudoalteromonas
    common: Photobacterium Tenacibaculum Rubritalea Polaribacter Pseudomonas
      Candidatus_Branchiomonas Acinetobacter Rhodobacteraceae
    minor: Alteromonas Colwellia Oleispira Marinomonas Arcobacter Aliivibrio Synechococcus Halomonas
      Cardiobacteriaceae
  fur and livestock skin:
    dominant: Corynebacterium Staphylococcus Moraxellaceae
    common: Macrococcus Jeotgalicoccus Psychrobacter Aerococcus Acinetobacter Streptococcus
      Porphyromonas Oscillospiraceae Rothia Facklamia Clostridium Conchiformibius
    minor: Dietzia Brachybacterium Salinicoccus Atopostipes Kocuria Romboutsia Turicibacter
      Sphingomonas Planococcaceae Ornithinimicrobium Bergeyella Alysiella
  mouths and noses of animals:
    dominant: Porphyromonas Moraxella Pasteurellaceae
    common: Pasteurella Conchiformibius Bergeyella Neisseria Fusobacterium Capnocytophaga Mannheimia
      Actinobacillus Mycoplasma Streptococcus Frederiksenia Treponema
    minor: Actinomyces Corynebacterium Bibersteinia Histophilus Alysiella Glaesserella Rodentibacter
      Muribacter Fusibacter Desulfomicrobium Helcococcus Filifactor Arcobacter

insect:
  honey bees and bumblebees:
    dominant: Lactobacillus Gilliamella Snodgrassella
    common: Bombilactobacillus Bifidobacterium Frischella Bartonella Commensalibacter
      Apilactobacillus
    minor: Bombella Apibacter Fructobacillus Arsenophonus Hafnia Bombiscardovia Orbaceae Spiroplasma
  fruit flies:
    dominant: Acetobacter Wolbachia Lactiplantibacillus
    common: Lactobacillus Levilactobacillus Gluconobacter Commensalibacter Enterococcus Leuconostoc
      Providencia
    minor: Komagataeibacter Corynebacterium Serratia Dysgonomonas Orbus Spiroplasma Morganella
      Vagococcus
  mosquitoes:
    dominant: Wolbachia Asaia Elizabethkingia Serratia
    common: Pseudomonas Enterobacter Acinetobacter Aeromonas Thorsellia Pantoea Chryseobacterium
      Cedecea
    minor: Sphingomonas Comamonas Microbacterium Leucobacter Bacillus Staphylococcus Spiroplasma
      Zymobacter Stenotrophomonas Delftia
  hosts of endosymbionts:
    dominant: Wolbachia Rickettsia Buchnera Spiroplasma
    common: Arsenophonus Sodalis Rickettsiella Candidatus_Hamiltonella Candidatus_Portiera
      Candidatus_Cardinium Serratia Coxiella Francisella Candidatus_Blochmannia Candidatus_Sulcia
    minor: Candidatus_Regiella Candidatus_Midichloria Pseudomonas Acinetobacter Pantoea
      Staphylococcus Sphingomonas Entomoplasma Wigglesworthia
  termites and cockroaches:
    dominant: Treponema Lachnospiraceae Oscillospiraceae Dysgonomonas
    common: Endomicrobium Alistipes Desulfovibrio Blattabacterium Candidatus_Azobacteroides
      Rikenellaceae Tannerellaceae Christensenellaceae Fibrobacterales Bacteroides
    minor: Candidatus_Symbiothrix Methanobrevibacter Lactococcus Enterococcus Synergistaceae
      Rhodocyclaceae Tyzzerella Breznakia Methanimicrococcus Paludibacter
  caterpillars and beetles:
    dominant: Enterococcus Enterobacteriaceae
    common: Enterobacter Pantoea Serratia Klebsiella Lactococcus Pseudomonas Acinetobacter Wolbachia
      Spiroplasma Rahnella
    minor: Stenotrophomonas Erwinia Sphingomonas Methylobacterium Staphylococcus Bacillus
      Ochrobactrum Sphingobacterium Carnobacterium Glutamicibacter
  flies and their larvae:
    dominant: Providencia Dysgonomonas Enterococcus Morganella
    common: Ignatzschineria Vagococcus Proteus Wohlfahrtiimonas Myroides Actinomyces Lactococcus
      Weissella
    minor: Klebsiella Corynebacterium Paenalcaligenes Sphingobacterium Campylobacter Erysipelothrix
      Orbus Bacillaceae

marine invertebrate:
  coral:
    dominant: Endozoicomonas Rhodobacteraceae
    common: Vibrio Ruegeria Alteromonas Candidatus_Amoebophilus Pseudoalteromonas Flavobacteriaceae
      Synechococcus Rickettsiales Cyclobacteriaceae Spirochaetaceae
    minor: Thalassotalea Prosthecochloris Woeseia Nitrosopumilus Tenacibaculum Halodesulfovibrio
      Pirellulaceae Kiloniellaceae Myxococcales Ralstonia Acinetobacter Simkaniaceae Labrenzia
  sponge:
    dominant: Chloroflexota Gammaproteobacteria Nitrosopumilaceae
    common: Acidobacteriota Acidimicrobiales Nitrospira Caldilineaceae Synechococcus
      Candidatus_Poribacteria Rhodobacteraceae Gemmatimonadota Cenarchaeum Dehalococcoidia
      Alphaproteobacteria
    minor: Endozoicomonas Candidatus_Entotheonella Spirochaetaceae Pseudohongiella Albidovulum
      Bdellovibrio Rhodothermaceae Pseudovibrio Nitrosococcaceae
  molluscs:
    dominant: Mycoplasma Vibrio
    common: Psychrilyobacter Arcobacter Pseudoalteromonas Spirochaetaceae Endozoicomonas
      Polaribacter Rhodobacteraceae Psychromonas Shewanella Flavobacteriaceae
    minor: Synechococcus Photobacterium Colwellia Marinomonas Aliivibrio Pirellulaceae Chlamydiales
      Propionigenium Tenacibaculum Rubritalea
  shrimps and crabs:
    dominant: Vibrio Photobacterium Rhodobacteraceae Mycoplasmataceae
    common: Ruegeria Flavobacteriaceae Shewanella Pseudoalteromonas Tenacibaculum
      Candidatus_Hepatoplasma Demequina Spongiimonas Motilimonas
    minor: Haloferula Marinifilum Carboxylicivirga Arcobacter Fusibacter Pirellulaceae Aeromonas
      Leucothrix Dysgonomonas

leaf:
  leaf surface:
    dominant: Sphingomonas Methylobacterium Pseudomonas
    common: Hymenobacter Massilia Pantoea Microbacteriaceae Curtobacterium Aureimonas Rhizobium
      Comamonadaceae
    minor: Pedobacter Spirosoma Kineococcus Deinococcus Chryseobacterium Frigoribacterium
      Rathayibacter Roseomonas Nocardioides Variovorax Xanthomonas Rhodococcus Dyadobacter
      Friedmanniella Quadrisphaera Erwinia Bacillus Duganella
  tree leaves and needles:
    dominant: Beijerinckiaceae Sphingomonas Acetobacteraceae Hymenobacter
    common: Methylobacterium Terriglobus Granulicella Massilia Pseudomonas Amnibacterium
      Acidiphilium Microbacteriaceae Mucilaginibacter
    minor: Bryocella Spirosoma Jatrophihabitans Kineococcus Bdellovibrio Deinococcus Friedmanniella
      Lichenibacterium Myxococcales Abditibacterium Robbsia
  seeds, flowers and crop shoots:
    dominant: Pantoea Pseudomonas
    common: Erwinia Sphingomonas Xanthomonas Curtobacterium Rhizobium Paenibacillus Methylobacterium
      Stenotrophomonas Enterobacteriaceae Massilia Acinetobacter
    minor: Rosenbergiella Bacillus Chryseobacterium Microbacterium Sanguibacter Saccharibacillus
      Exiguobacterium Pedobacter Sphingobacterium Kosakonia Herbaspirillum

root:
  root interior:
    dominant: Streptomyces Comamonadaceae Pseudomonas Rhizobium
    common: Flavobacterium Massilia Niastella Actinoplanes Lentzea Bradyrhizobium Devosia
      Sphingomonas Variovorax Cellvibrio Burkholderia Oxalobacteraceae Steroidobacter Chitinophaga
    minor: Mesorhizobium Sphingobium Caulobacter Asticcacaulis Rhizobacter Kineosporia Amycolatopsis
      Bacillus Paenibacillus Pseudoxanthomonas Lysobacter Dyadobacter Ohtaekwangia Acidovorax
      Mycobacterium Aeromicrobium Promicromonospora Glycomyces Methylophilaceae Polaromonas
      Duganella Acidibacter Haliangium
  rhizosphere:
    dominant: Pseudomonas Sphingomonas Comamonadaceae Chitinophagaceae Micrococcaceae
    common: Rhizobium Massilia Streptomyces Bacillus Flavobacterium Burkholderia Sphingobium
      Bradyrhizobium Devosia Lysobacter Pedobacter Mucilaginibacter Nocardioides Acidobacteriota
      Variovorax Luteolibacter
    minor: Mesorhizobium Ensifer Novosphingobium Stenotrophomonas Dyella Rhodanobacter
      Chryseobacterium Opitutus Chthoniobacter Gemmatimonas Gaiella Nitrososphaeraceae Nitrospira
      Cellvibrio Dyadobacter Caulobacter Phenylobacterium Paenibacillus Pirellulaceae Enterobacter
  nodules:
    dominant: Rhizobium Bradyrhizobium Ensifer Mesorhizobium
    minor: Pseudomonas Streptomyces Bacillus Variovorax Flavobacterium Sphingomonas Novosphingobium
      Enterobacter Tardiphaga

alga:
  seaweed and seagrass:
    dominant: Granulosicoccus Saprospiraceae Flavobacteriaceae Rhodobacteraceae Hyphomonadaceae
    common: Litorimonas Hellea Blastopirellula Maribacter Lewinella Rubritalea Leucothrix
      Acidimicrobiales Arenicella Algitalea
    minor: Aquimarina Zobellia Pseudoalteromonas Alteromonas Vibrio Truepera Erythrobacter
      Sulfitobacter Methylotenera Marinomonas Pleurocapsa Winogradskyella Dokdonia Rhodopirellula

soil:
  farmland and grassland:
    dominant: Acidobacteriota Vicinamibacteraceae Nitrososphaeraceae Chitinophagaceae
      Gemmatimonadaceae
    common: Gaiella Solirubrobacterales Sphingomonas Bacillus Xanthobacteraceae
      Candidatus_Udaeobacter Chthoniobacteraceae Pyrinomonadaceae Chloroflexota Micrococcaceae
      Nitrosomonadaceae Pirellulaceae Nocardioides Bradyrhizobium Myxococcales Acidimicrobiales
    minor: Nitrospira Solirubrobacter Streptomyces Mycobacterium Haliangium Bryobacter Gemmata
      Steroidobacter Flavisolibacter Microvirga Skermanella Blastococcus Rubrobacter Pedomicrobium
      Rhodoplanes Lysobacter Massilia Pseudonocardia Pedosphaeraceae Tepidisphaeraceae Reyranella
      Dongia Flavobacterium Pseudomonas
  acidic forest soil and peat:
    dominant: Acidobacteriaceae Acidobacteriota Xanthobacteraceae
    common: Acidothermus Bradyrhizobium Candidatus_Solibacter Bryobacter Candidatus_Udaeobacter
      Chthoniobacteraceae Mycobacterium Roseiarcus Isosphaeraceae Gemmataceae Acidibacter
      Burkholderia Granulicella Acetobacteraceae Solirubrobacterales Ktedonobacteraceae
      Candidatus_Koribacter
    minor: Mucilaginibacter Conexibacter Aquisphaera Occallatibacter Acidipila Pedosphaeraceae
      Rhodoplanes Chitinophagaceae Phenylobacterium Rhodanobacter Methylocystis Opitutus
      Singulisphaera Actinospica Reyranella
  desert and polar soil:
    dominant: Rubrobacter Solirubrobacterales Pyrinomonadaceae Chloroflexota
    common: Blastococcus Geodermatophilus Microcoleus Sphingomonas Nocardioides Gemmatimonadota
      Nitrososphaeraceae Microvirga Chitinophagaceae Acidimicrobiales Blastocatellaceae Euzebyaceae
      Micrococcaceae Chthoniobacteraceae Gaiellales
    minor: Truepera Segetibacter Flavisolibacter Adhaeribacter Pontibacter Modestobacter Crossiella
      Pseudonocardia Rubellimicrobium Massilia Hymenobacter Nostoc Chroococcidiopsis Bacillus
      Longimicrobiaceae
  soil read by a k-mer classifier:
    dominant: Streptomyces Bradyrhizobium
    common: Nocardioides Mycobacterium Mycolicibacterium Pseudomonas Burkholderia Micromonospora
      Sphingomonas Mesorhizobium Rhizobium Conexibacter Rhodoplanes Variovorax Microbacterium
      Amycolatopsis Methylobacterium
    minor: Rhodopseudomonas Sorangium Luteitalea Gemmatirosa Anaeromyxobacter Myxococcus Frankia
      Pseudonocardia Nocardia Rhodococcus Actinoplanes Cupriavidus Lysobacter Massilia Azospirillum
      Nitrospira Candidatus_Solibacter Gemmata Bacillus Paenibacillus Arthrobacter Baekduia
      Nonomuraea Achromobacter Xanthomonas

sediment:
  coastal sediment:
    dominant: Woeseia Gammaproteobacteria Desulfobacteraceae Desulfobulbaceae Flavobacteriaceae
    common: Desulfosarcinaceae Desulfocapsaceae Anaerolineaceae Pirellulaceae Halieaceae Sulfurovum
      Thermoanaerobaculaceae Acidimicrobiales Sandaracinaceae Bacteroidales Desulfuromonadales
      Rhodobacteraceae Nitrosopumilus Chromatiales Cyclobacteriaceae Saprospiraceae
    minor: Spirochaeta Ilumatobacter Lutimonas Robiginitalea Desulfatiglans Thiogranum Sulfurimonas
      Calditrichaceae Ignavibacteriales Nitrospira Blastopirellula Rhodopirellula Phycisphaerae
      Candidatus_Latescibacterota Gemmatimonadota Psychromonas Desulfococcus
  deep-sea sediment:
    dominant: Nitrosopumilaceae Woeseia Gammaproteobacteria
    common: Kiloniellaceae Rhodospirillales Pirellulaceae Phycisphaerae Acidobacteriota
      Dehalococcoidia Acidimicrobiales Gemmatimonadota Deltaproteobacteria Flavobacteriaceae
    minor: Nitrospira Nitrospina Candidatus_Scalindua Colwellia Nitrosomonas Hyphomicrobiaceae
      Anaerolineaceae Cyclobacteriaceae Nitrosococcaceae
  anoxic subsurface and seeps:
    dominant: Atribacterota Dehalococcoidia Candidatus_Bathyarchaeota Desulfobacteraceae
    common: Anaerolineaceae Desulfatiglans Phycisphaerae Candidatus_Aminicenantes Methanosarcinales
      Sulfurovum Thermoplasmata Candidatus_Lokiarchaeota Desulfobulbaceae
    minor: Spirochaetaceae Sulfurimonas Bacteroidales Candidatus_Aerophobetes Methanomicrobiales
      Candidatus_Omnitrophota Methylococcales Pirellulaceae
  lake and river sediment:
    dominant: Anaerolineaceae Bacteroidales Comamonadaceae Betaproteobacteria
    common: Thiobacillus Dechloromonas Rhodocyclaceae Geobacter Syntrophaceae Steroidobacteraceae
      Thermodesulfovibrionia Methanothrix Methanoregula Ignavibacteriales Desulfobacteraceae
      Acidobacteriota Pedosphaeraceae Crenothrix Anaeromyxobacter Desulfobulbaceae Chloroflexota
    minor: Desulfatiglans Syntrophus Smithella Syntrophobacter Syntrophorhabdus Desulfobacca
      Sulfuritalea Sulfuricurvum Methylobacter Nitrospira Luteolibacter Spirochaeta Methanobacterium
      Candidatus_Methanoperedens Candidatus_Bathyarchaeota Gallionellaceae Pirellulaceae
      Flavobacterium Cyanobium Clostridium Saprospiraceae Chitinophagaceae

seawater:
  open ocean:
    dominant: Pelagibacteraceae Candidatus_Pelagibacter Prochlorococcus Flavobacteriaceae
    common: Synechococcus Gammaproteobacteria Rhodobacteraceae Candidatus_Actinomarina
      Rhodospirillales Candidatus_Puniceispirillum Candidatus_Marinimicrobia Thermoplasmata
      Alteromonas Alphaproteobacteria
    minor: Halieaceae Puniceicoccaceae Coraliomargarita Cryomorphaceae Rickettsiales
      Pseudoalteromonas Vibrio Pseudohongiella Porticoccaceae Marinoscillum Bdellovibrionaceae
  coastal and polar sea:
    dominant: Flavobacteriaceae Rhodobacteraceae Candidatus_Pelagibacter
    common: Polaribacter Planktomarina Amylibacter Sulfitobacter Cryomorphaceae Porticoccaceae
      Halieaceae Synechococcus Oceanospirillaceae Methylophilaceae Candidatus_Thioglobus
      Gammaproteobacteria Candidatus_Actinomarina
    minor: Ulvibacter Formosa Fluviicola Tenacibaculum Colwellia Pseudoalteromonas Glaciecola Vibrio
      Pseudohongiella Candidatus_Aquiluna Luminiphilus Nitrosopumilus Roseibacillus Lentibacter
      Candidatus_Puniceispirillum Marinomonas Saprospiraceae
  deep sea:
    dominant: Nitrosopumilaceae Pelagibacteraceae Candidatus_Marinimicrobia
    common: Deltaproteobacteria Candidatus_Thioglobus Thermoplasmata Nitrospina Dehalococcoidia
      Alteromonas Acidimicrobiales Rhodospirillales Gammaproteobacteria Candidatus_Nitrosopelagicus
    minor: Pseudoalteromonas Marinobacter Alcanivorax Halomonas Pirellulaceae Flavobacteriaceae
      Sulfurimonas Colwellia Erythrobacter Idiomarina
  particles, tanks and incubations:
    dominant: Alteromonas Rhodobacteraceae Pseudoalteromonas Flavobacteriaceae
    common: Marinobacter Alcanivorax Colwellia Vibrio Oleispira Sulfitobacter Thalassospira
      Marinomonas Cycloclasticus Oceanospirillaceae Halomonas Candidatus_Pelagibacter
    minor: Erythrobacter Hyphomonas Methylophaga Idiomarina Neptuniibacter Thalassolituus Oleibacter
      Polaribacter Synechococcus Cryomorphaceae Glaciecola

freshwater:
  lake:
    dominant: Candidatus_Nanopelagicales Candidatus_Planktophila Comamonadaceae Actinomycetes
    common: Limnohabitans Polynucleobacter Flavobacterium Candidatus_Fonsibacter Cyanobium
      Synechococcus Ilumatobacteraceae Sediminibacterium Fluviicola Chitinophagaceae
      Candidatus_Methylopumilus Candidatus_Nanopelagicus Verrucomicrobiota
    minor: Rhodoluna Algoriphagus Pseudarcicella Microcystis Dolichospermum Aphanizomenon
      Planktothrix Luteolibacter Opitutaceae Sphingorhabdus Rhodoferax Mycobacterium Saprospiraceae
      Phycisphaeraceae Gemmatimonas Terrimicrobium Dinghuibacter Roseomonas
  river and stream:
    dominant: Flavobacterium Limnohabitans Comamonadaceae
    common: Pseudarcicella Rhodoferax Polynucleobacter Rhodoluna Candidatus_Planktophila
      Sediminibacterium Fluviicola Novosphingobium Hydrogenophaga Acinetobacter Methylophilaceae
      Oxalobacteraceae
    minor: Rheinheimera Pseudomonas Arcobacter Aeromonas Polaromonas Emticicia Sphingorhabdus
      Rhodobacter Undibacterium Cellvibrio Gallionella Aquabacterium Armatimonas Aurantimicrobium
      Luteolibacter
  humic lake and bog:
    dominant: Polynucleobacter Comamonadaceae Actinomycetes
    common: Chlorobium Methylobacter Methylotenera Rhodoferax Novosphingobium Geothrix
      Sediminibacterium Opitutaceae Acetobacteraceae Verrucomicrobiota Oxalobacteraceae
    minor: Methylomonas Ferrovum Sulfurimonas Sulfuricurvum Mucilaginibacter Geobacter Paludibacter
      Desulfobulbaceae Methylocystis Gallionella
  groundwater:
    dominant: Comamonadaceae Gallionellaceae Candidatus_Omnitrophota
    common: Gallionella Sulfuricurvum Sulfurimonas Rhodoferax Nitrospira Candidatus_Parcubacteria
      Candidatus_Woesearchaeota Pseudomonas Sulfuritalea Thermodesulfovibrionia Hydrogenophaga
      Sideroxydans
    minor: Geobacter Desulfosporosinus Methylobacter Methylotenera Thiobacillus Nitrosarchaeum
      Aquabacterium Brocadiaceae Dechloromonas Legionella Acidovorax Desulfovibrio
  drinking water:
    dominant: Sphingomonas Comamonadaceae Phreatobacter
    common: Mycobacterium Hyphomicrobium Methylobacterium Nitrospira Candidatus_Melainabacteria
      Nitrosomonas Porphyrobacter Sphingopyxis Aquabacterium Novosphingobium
    minor: Legionella Bradyrhizobium Pseudomonas Sediminibacterium Blastomonas Gemmataceae
      Bdellovibrio Reyranella Bosea Polaromonas Gallionella

wastewater:
  sewage:
    dominant: Arcobacter Acinetobacter Aeromonas
    common: Bacteroides Trichococcus Acidovorax Pseudomonas Cloacibacterium Flavobacterium
      Prevotella Streptococcus Faecalibacterium Blautia Comamonas Tolumonas Lactococcus
      Macellibacteroides
    minor: Sulfurospirillum Enhydrobacter Bifidobacterium Ruminococcus Klebsiella Leptotrichiaceae
      Paludibacter Thauera Zoogloea Dechloromonas Desulfovibrio Desulfobulbus Uruburuella
      Propionivibrio Parabacteroides
  activated sludge:
    dominant: Saprospiraceae Comamonadaceae Rhodocyclaceae Chitinophagaceae
    common: Dechloromonas Zoogloea Nitrospira Candidatus_Accumulibacter Candidatus_Microthrix
      Tetrasphaera Thauera Ferruginibacter Terrimonas Flavobacterium Caldilineaceae Haliangium
      Candidatus_Competibacter Rhodoferax Anaerolineae
    minor: Nitrosomonas Haliscomenobacter Dokdonella Thiothrix Gordonia Trichococcus Hyphomicrobium
      Rhodobacter Sulfuritalea Arcobacter Acinetobacter Kouleothrix Mycobacterium Romboutsia
      Prosthecobacter Thermomonas Ottowia
  sludge digester:
    dominant: Anaerolineaceae Methanothrix Bacteroidales Candidatus_Cloacimonas
    common: Smithella Syntrophomonas Synergistaceae Sedimentibacter Methanolinea Methanobacterium
      Methanospirillum Proteiniphilum Mesotoga Rikenellaceae Spirochaetaceae Christensenellaceae
    minor: Syntrophorhabdus Syntrophobacter Methanosarcina Methanoculleus Thermovirga Longilinea
      Leptolinea Romboutsia Clostridium Petrimonas Candidatus_Microthrix Coprothermobacter
      Dechloromonas

food:
  cheese and fermented milk:
    dominant: Lactococcus Streptococcus Lactobacillus
    common: Leuconostoc Lacticaseibacillus Lactiplantibacillus Lentilactobacillus
    minor: Enterococcus Staphylococcus Hafnia Pseudomonas Acinetobacter Macrococcus Acetobacter
      Propionibacterium Chryseobacterium Enterobacteriaceae
  cheese rind:
    dominant: Brevibacterium Staphylococcus Corynebacterium Psychrobacter
    common: Halomonas Brachybacterium Glutamicibacter Lactococcus Pseudoalteromonas Vibrio
      Marinilactibacillus
    minor: Alkalibacterium Leucobacter Microbacterium Nocardiopsis Sphingobacterium Streptococcus
      Vagococcus Hafnia Yaniella
  chilled meat, fish and milk:
    dominant: Pseudomonas Brochothrix Latilactobacillus Photobacterium
    common: Carnobacterium Leuconostoc Lactococcus Acinetobacter Psychrobacter Serratia Shewanella
    minor: Hafnia Staphylococcus Flavobacterium Chryseobacterium Janthinobacterium Vagococcus
      Myroides Aeromonas Weissella Dellaglioa
  fermented plants:
    dominant: Lactiplantibacillus Leuconostoc Lactobacillus Weissella
    common: Levilactobacillus Pediococcus Latilactobacillus Limosilactobacillus Acetobacter
      Lactococcus Fructilactobacillus Bacillus Enterobacteriaceae
    minor: Gluconobacter Komagataeibacter Tetragenococcus Oenococcus Pantoea Pseudomonas
      Staphylococcus Companilactobacillus Celerinatantimonas Tatumella

built environment:
  homes and offices:
    dominant: Staphylococcus Corynebacterium Streptococcus Cutibacterium Acinetobacter
    common: Sphingomonas Pseudomonas Paracoccus Micrococcus Methylobacterium Lactobacillus
      Enhydrobacter Kocuria Bacillus Massilia Hymenobacter Chryseobacterium Lactococcus
    minor: Anaerococcus Finegoldia Haemophilus Neisseria Rothia Prevotella Veillonella Bacteroides
      Faecalibacterium Blautia Deinococcus Nocardioides Rubellimicrobium Roseomonas
      Chroococcidiopsis Blastococcus Brevundimonas Pantoea Arthrobacter Pedobacter Flavobacterium
      Skermanella Brachybacterium Exiguobacterium
  hospital surfaces:
    dominant: Staphylococcus Acinetobacter Pseudomonas Cutibacterium Corynebacterium
    common: Streptococcus Enterococcus Klebsiella Escherichia Stenotrophomonas Micrococcus
      Sphingomonas Bacillus Enhydrobacter Methylobacterium Paracoccus
    minor: Bacteroides Finegoldia Anaerococcus Lactobacillus Rothia Veillonella Prevotella
      Brevundimonas Chryseobacterium Kocuria Delftia Roseomonas Massilia Enterobacter Haemophilus
  transit and outdoor surfaces:
    dominant: Cutibacterium Pseudomonas Acinetobacter Micrococcus
    common: Stutzerimonas Kocuria Sphingomonas Staphylococcus Stenotrophomonas Massilia Paracoccus
      Brevundimonas Pantoea Enterobacter Janibacter Dietzia Bacillus Nocardioides
    minor: Deinococcus Geodermatophilus Blastococcus Modestobacter Exiguobacterium Psychrobacter
      Corynebacterium Streptococcus Brachybacterium Microbacterium Methylobacterium Hymenobacter
      Dermacoccus Gordonia Rothia
  sinks, showers and kitchens:
    dominant: Pseudomonas Acinetobacter Enhydrobacter Methylobacterium
    common: Sphingomonas Brevundimonas Chryseobacterium Stenotrophomonas Mycobacterium Paracoccus
      Rhizobium Sphingobium Delftia Enterobacteriaceae Elizabethkingia Cupriavidus
    minor: Achromobacter Roseomonas Pseudoxanthomonas Bosea Acidovorax Serratia Staphylococcus
      Streptococcus Kocuria Cutibacterium Sphingobacterium Microbacterium Ochrobactrum

negative control:
  reagent contaminants:
    dominant: Ralstonia Pseudomonas Burkholderia
    common: Bradyrhizobium Sphingomonas Methylobacterium Acinetobacter Cutibacterium Delftia
      Pelomonas Escherichia Stenotrophomonas Herbaspirillum Cupriavidus Staphylococcus
    minor: Corynebacterium Streptococcus Mesorhizobium Phyllobacterium Aquabacterium
      Sediminibacterium Brevundimonas Bacillus Halomonas Shewanella Undibacterium Rhodococcus
      Microbacterium Comamonas Afipia
  mock community:
    dominant: Bacillus Listeria Staphylococcus Enterococcus Limosilactobacillus Salmonella
      Escherichia Pseudomonas

brine or biofilm:
  brine:
    dominant: Halorubrum Haloquadratum Salinibacter Haloarcula
    common: Halobacteriaceae Halonotius Natronomonas Halobacterium Halomonas Spiribacter
      Psychroflexus Halanaerobium
    minor: Halorhabdus Haloplanus Salinivibrio Halorhodospira Desulfohalobiaceae Balneolaceae
      Halothece Marinobacter
  hot spring:
    dominant: Thermus Aquificaceae Roseiflexus Chloroflexus
    common: Sulfurihydrogenibium Hydrogenobacter Synechococcus Thermosynechococcus Meiothermus
      Thermodesulfovibrio Fervidobacterium Thermoproteaceae Armatimonadota Chloracidobacterium
    minor: Thermocrinis Caldimicrobium Thermodesulfobacterium Dictyoglomus Tepidimonas Anoxybacillus
      Fischerella Sulfolobaceae Hydrogenobaculum Leptolyngbya
  acid mine drainage:
    dominant: Acidithiobacillus Leptospirillum Ferrovum
    common: Ferroplasma Acidiphilium Sulfobacillus Thermoplasmatales Metallibacterium Ferrimicrobium
    minor: Acidocella Thiomonas Alicyclobacillus Gallionella Acidobacteriaceae Acidibacter
